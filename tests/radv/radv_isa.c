/*
 * radv-isa [--time] FILE.spv...
 *
 * Prints the code that Mesa's RADV compiles from each module, after a line "; module N" that gives
 * its place among the files, and a line "; has a loop" if it has. With --time it prints only the
 * seconds spent compiling. driver.py sets the environment that makes the driver open a device that
 * needs no GPU.
 */
#include "layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

enum { MAX_REPRESENTATIONS = 4, PUSH_CONSTANT_BYTES = 256, CPU_SECONDS_PER_MODULE = 20 };
enum { DO_NOT_PRINT = -1 };

static VkDevice open_null_device(void)
{
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {TYPE(INSTANCE_CREATE_INFO),
                                          .pApplicationInfo = &application};
    VkInstance instance;
    VkPhysicalDevice physical;
    uint32_t count = 1;
    if (vkCreateInstance(&instance_info, NULL, &instance) != VK_SUCCESS ||
        vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0)
        return NULL;

    const char *extensions[] = {"VK_KHR_pipeline_executable_properties", "VK_KHR_pipeline_library",
                                "VK_EXT_graphics_pipeline_library"};
    float priority = 1;
    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = sizeof extensions / sizeof *extensions,
                               .ppEnabledExtensionNames = extensions};
    VkDevice device;
    return vkCreateDevice(physical, &info, NULL, &device) == VK_SUCCESS ? device : NULL;
}

static VkPipelineLayout create_layout(VkDevice device, const struct layout *layout)
{
    VkDescriptorSetLayout sets[MAX_SETS];
    for (uint32_t i = 0; i < layout->set_count; i++) {
        VkDescriptorSetLayoutCreateInfo info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                                .bindingCount = layout->binding_counts[i],
                                                .pBindings = layout->bindings[i]};
        vkCreateDescriptorSetLayout(device, &info, NULL, &sets[i]);
    }
    VkPushConstantRange push = {VK_SHADER_STAGE_ALL, 0, PUSH_CONSTANT_BYTES};
    VkPipelineLayoutCreateInfo info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO),
                                       .setLayoutCount = layout->set_count, .pSetLayouts = sets,
                                       .pushConstantRangeCount = 1, .pPushConstantRanges = &push};
    VkPipelineLayout created = VK_NULL_HANDLE;
    vkCreatePipelineLayout(device, &info, NULL, &created);
    return created;
}

/* As a pipeline library, so that no neighbouring stage makes the shader's code dead. */
static VkResult create_graphics(VkDevice device, const VkComputePipelineCreateInfo *shader,
                                VkPipeline *pipeline)
{
    VkPipelineRenderingCreateInfo rendering = {TYPE(PIPELINE_RENDERING_CREATE_INFO)};
    VkGraphicsPipelineLibraryCreateInfoEXT library = {
        TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT), .pNext = &rendering,
        .flags = shader->stage.stage == VK_SHADER_STAGE_FRAGMENT_BIT
                     ? VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT
                     : VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT};
    VkPipelineMultisampleStateCreateInfo samples = {TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO)};
    VkPipelineRasterizationStateCreateInfo raster = {TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
                                                     .lineWidth = 1};
    VkPipelineViewportStateCreateInfo viewport = {TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO),
                                                  .viewportCount = 1, .scissorCount = 1};
    VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineDynamicStateCreateInfo dynamic = {TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO),
                                                .dynamicStateCount = 2, .pDynamicStates = states};
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
        .pNext = &library,
        .flags = shader->flags | VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
        .stageCount = 1,
        .pStages = &shader->stage,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pDynamicState = &dynamic,
        .layout = shader->layout,
    };
    return vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
}

static VkPipeline create_pipeline(VkDevice device, const VkShaderModuleCreateInfo *module,
                                  const struct layout *layout, VkPipelineCreateFlags flags)
{
    VkComputePipelineCreateInfo shader = {
        TYPE(COMPUTE_PIPELINE_CREATE_INFO),
        .flags = flags,
        .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = layout->stage,
                  .pName = layout->entry},
        .layout = create_layout(device, layout),
    };
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (vkCreateShaderModule(device, module, NULL, &shader.stage.module) != VK_SUCCESS)
        return VK_NULL_HANDLE;
    VkResult result =
        layout->stage == VK_SHADER_STAGE_COMPUTE_BIT
            ? vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &shader, NULL, &pipeline)
            : create_graphics(device, &shader, &pipeline);
    return result == VK_SUCCESS ? pipeline : VK_NULL_HANDLE;
}

static void print_assembly(VkDevice device, VkPipeline pipeline, int index)
{
    PFN_vkGetPipelineExecutableInternalRepresentationsKHR get =
        (PFN_vkGetPipelineExecutableInternalRepresentationsKHR)vkGetDeviceProcAddr(
            device, "vkGetPipelineExecutableInternalRepresentationsKHR");
    VkPipelineExecutableInfoKHR executable = {TYPE(PIPELINE_EXECUTABLE_INFO_KHR),
                                              .pipeline = pipeline};
    VkPipelineExecutableInternalRepresentationKHR texts[MAX_REPRESENTATIONS] = {0};
    uint32_t count = MAX_REPRESENTATIONS;
    get(device, &executable, &count, texts);
    for (uint32_t i = 0; i < count; i++)
        texts[i].pData = calloc(1, texts[i].dataSize + 1);
    get(device, &executable, &count, texts);
    printf("; module %d\n", index);
    for (uint32_t i = 0; i < count; i++) {
        const char *text = texts[i].pData ? texts[i].pData : "";
        if (strstr(texts[i].name, "ACO IR") && strstr(text, "loop-header"))
            puts("; has a loop");
        if (strstr(texts[i].name, "Assembly"))
            puts(text);
        free(texts[i].pData);
    }
}

/* The caller frees the words. NULL when the file cannot be read. */
static uint32_t *read_module(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    long end = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    *size = end > 0 ? (size_t)end : 0;
    uint32_t *words = *size ? malloc(*size) : NULL;
    rewind(file);
    if (words && fread(words, 1, *size, file) != *size) {
        free(words);
        words = NULL;
    }
    fclose(file);
    return words;
}

static bool compile(VkDevice device, const char *path, int index)
{
    bool print = index != DO_NOT_PRINT;
    VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO)};
    uint32_t *words = read_module(path, &module.codeSize);
    struct layout *layout = calloc(1, sizeof *layout);
    VkPipeline pipeline = VK_NULL_HANDLE;
    module.pCode = words;
    if (words && layout && layout_read(layout, words, module.codeSize / sizeof *words))
        pipeline = create_pipeline(
            device, &module, layout,
            print ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0);
    if (pipeline && print)
        print_assembly(device, pipeline, index);
    vkDestroyPipeline(device, pipeline, NULL);
    free(layout);
    free(words);
    return pipeline != VK_NULL_HANDLE;
}

/*
 * The driver crashes on SPIR-V that it does not know, so a child does the work and writes a byte
 * for each module that it survives. Returns how many those are.
 */
static int compile_until_crash(VkDevice device, char **paths, int first, int count)
{
    int progress[2];
    if (pipe(progress) != 0)
        return 0;
    pid_t child = fork();
    if (child == 0) {
        for (int i = first; i < count; i++) {
            /* Processor time, so that a busy machine gets the same answers. */
            setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS_PER_MODULE},
                      NULL);
            compile(device, paths[i], i);
            if (fflush(stdout) != 0 || write(progress[1], "", 1) != 1)
                break;
        }
        _exit(0);
    }
    close(progress[1]);
    int survived = 0;
    for (char byte; read(progress[0], &byte, 1) == 1;)
        survived++;
    close(progress[0]);
    waitpid(child, NULL, 0);
    return survived;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int print_time(VkDevice device, char **paths, int count)
{
    double start = now();
    for (int i = 0; i < count; i++) {
        if (!compile(device, paths[i], DO_NOT_PRINT)) {
            fprintf(stderr, "radv-isa: %s: not compiled\n", paths[i]);
            return 1;
        }
    }
    printf("%.6f\n", now() - start);
    return 0;
}

int main(int argc, char **argv)
{
    VkDevice device = open_null_device();
    if (!device) {
        fputs("radv-isa: RADV's null device did not start\n", stderr);
        return 2;
    }
    if (argc > 1 && strcmp(argv[1], "--time") == 0)
        return print_time(device, argv + 2, argc - 2);
    for (int next = 0; next < argc - 1; next++)
        next += compile_until_crash(device, argv + 1, next, argc - 1);
    return 0;
}
