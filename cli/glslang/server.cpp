/*
 * spv2mimg-glslang compiles one shader after another as glslangValidator would, but parses
 * glslang's built-in declarations only once. They take far longer than a usual shader.
 *
 * This is C++ because glslang's C interface lacks entry points, file names and #include.
 */
#include "cli/glslang/protocol.h"

#include <algorithm>
#include <fstream>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <iostream>
#include <list>
#include <map>
#include <optional>
#include <sstream>

namespace
{

using std::string;
using strings = std::vector<string>;

struct environment {
    glslang::EShClient client;
    glslang::EShTargetClientVersion version;
    glslang::EShTargetLanguageVersion spirv;
};

const std::map<string, environment> environments = {
    {"opengl", {glslang::EShClientOpenGL, glslang::EShTargetOpenGL_450, glslang::EShTargetSpv_1_0}},
    {"vulkan1.0",
     {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0, glslang::EShTargetSpv_1_0}},
    {"vulkan1.1",
     {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1, glslang::EShTargetSpv_1_3}},
    {"vulkan1.2",
     {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2, glslang::EShTargetSpv_1_5}},
    {"vulkan1.3",
     {glslang::EShClientVulkan, glslang::EShTargetVulkan_1_3, glslang::EShTargetSpv_1_6}},
};

const std::map<string, EShLanguage> stages = {
    {"vert", EShLangVertex},    {"tesc", EShLangTessControl}, {"tese", EShLangTessEvaluation},
    {"geom", EShLangGeometry},  {"frag", EShLangFragment},    {"comp", EShLangCompute},
    {"mesh", EShLangMesh},      {"task", EShLangTask},        {"rgen", EShLangRayGen},
    {"rint", EShLangIntersect}, {"rahit", EShLangAnyHit},     {"rchit", EShLangClosestHit},
    {"rmiss", EShLangMiss},     {"rcall", EShLangCallable},
};

struct request {
    string source, name, stage, environment, entry;
    strings include_folders, defines;
    bool hlsl = false, optimise = true;
};

struct reply {
    uint32_t status = GLSLANG_DECLINED;
    string log = "";
    std::vector<unsigned> module = {};
};

bool starts_with(const string &text, const string &prefix)
{
    return text.compare(0, prefix.size(), prefix) == 0;
}

std::optional<string> read_file(const string &path)
{
    std::ifstream file(path, std::ios::binary);
    if (!file)
        return std::nullopt;
    std::ostringstream contents;
    contents << file.rdbuf();
    return contents.str();
}

/* "x" is sought beside each file on the chain of includes, innermost first, and then as <x> is. */
class includer : public glslang::TShader::Includer
{
  public:
    explicit includer(const request &request)
        : folders(request.include_folders), chain{request.name}
    {
    }

    IncludeResult *includeLocal(const char *name, const char *from, size_t depth) override
    {
        chain.resize(depth);
        if (depth == 1)
            chain[0] = from;
        for (size_t i = depth; i-- > 0;) {
            size_t slash = chain[i].find_last_of("/\\");
            if (auto found = open(slash == string::npos ? "." : chain[i].substr(0, slash), name))
                return found;
        }
        return nullptr;
    }

    IncludeResult *includeSystem(const char *name, const char *, size_t depth) override
    {
        chain.resize(depth);
        for (const string &folder : folders)
            if (auto found = open(folder, name))
                return found;
        return nullptr;
    }

    void releaseInclude(IncludeResult *result) override
    {
        delete result;
    }

  private:
    IncludeResult *open(const string &folder, const char *name)
    {
        string path = folder + '/' + name;
        std::replace(path.begin(), path.end(), '\\', '/');
        auto contents = read_file(path);
        if (!contents)
            return nullptr;
        chain.push_back(path);
        const string &text = texts.emplace_back(std::move(*contents));
        return new IncludeResult(path, text.data(), text.size(), nullptr);
    }

    strings folders, chain;
    std::list<string> texts;
};

/* Takes only what spv2mimg and its converter ask for, which always includes these. */
const strings always = {"--quiet", "-g", "--amb", "--aml"};

bool parse_arguments(const strings &words, request &request)
{
    if (std::mismatch(always.begin(), always.end(), words.begin(), words.end()).first !=
        always.end())
        return false;
    for (size_t i = always.size(); i < words.size(); i++) {
        const string &word = words[i];
        bool has_value = i + 1 < words.size();
        if ((word == "-V" || word == "-G") && request.environment.empty())
            request.environment = word == "-V" ? "vulkan1.0" : "opengl";
        else if (word == "--target-env" && has_value && request.environment == "vulkan1.0" &&
                 starts_with(words[i + 1], "vulkan"))
            request.environment = words[++i];
        else if (word == "-S" && has_value)
            request.stage = words[++i];
        else if (word == "-e" && has_value)
            request.entry = words[++i];
        else if (word == "-D")
            request.hlsl = true;
        else if (word == "-Od")
            request.optimise = false;
        else if (starts_with(word, "-D"))
            request.defines.push_back(word.substr(2, word.find('\n') - 2));
        else if (starts_with(word, "-I") && word != "-I")
            request.include_folders.push_back(word.substr(2));
        else if (word[0] != '-' && request.name.empty())
            request.name = word;
        else
            return false;
    }
    return stages.count(request.stage) && environments.count(request.environment) &&
           !(request.hlsl && request.environment == "opengl");
}

bool load_source(request &request)
{
    auto contents = read_file(request.name);
    if (!contents)
        return false;
    request.source = *contents;
    /* glslangValidator, and not the library, declares this extension's functions. */
    return request.source.find("GL_EXT_shader_realtime_clock") == string::npos;
}

EShMessages rules_for(const request &request)
{
    int rules = EShMsgSpvRules | EShMsgDebugInfo;
    if (request.environment != "opengl")
        rules |= EShMsgVulkanRules;
    if (request.hlsl)
        rules |= EShMsgReadHlsl;
    if (!request.optimise)
        rules |= EShMsgHlslLegalization;
    return EShMessages(rules);
}

/* The shader only points to the preamble. */
void configure(glslang::TShader &shader, const request &request, string &preamble)
{
    enum { CLIENT_SEMANTICS_VERSION = 100 };
    if (!request.entry.empty())
        shader.setEntryPoint(request.entry.c_str());
    for (string define : request.defines) {
        shader.addProcesses({"define-macro " + define});
        if (size_t equals = define.find('='); equals != string::npos)
            define[equals] = ' ';
        preamble += "#define " + define + '\n';
    }
    shader.setPreamble(preamble.c_str());
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);

    const environment &target = environments.at(request.environment);
    shader.setEnvInput(request.hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl,
                       shader.getStage(), target.client, CLIENT_SEMANTICS_VERSION);
    shader.setEnvClient(target.client, target.version);
    shader.setEnvTarget(glslang::EShTargetSpv, target.spirv);
}

string as_line(const string &text)
{
    return text.empty() ? text : text + '\n';
}

reply compile(const request &request)
{
    enum { DEFAULT_GLSL_VERSION = 100 };
    glslang::TShader shader(stages.at(request.stage));
    const char *source = request.source.c_str(), *name = request.name.c_str();
    string preamble;
    shader.setStringsWithLengthsAndNames(&source, nullptr, &name, 1);
    configure(shader, request, preamble);

    EShMessages rules = rules_for(request);
    includer files(request);
    bool parsed = shader.parse(GetDefaultResources(), DEFAULT_GLSL_VERSION, false, rules, files);
    glslang::TProgram program;
    program.addShader(&shader);
    bool linked = program.link(rules) && program.mapIO();

    reply reply = {GLSLANG_COMPILED, as_line(shader.getInfoLog()) + as_line(program.getInfoLog())};
    if (!parsed || !linked) {
        reply.status = parsed ? GLSLANG_LINK_ERROR : GLSLANG_COMPILE_ERROR;
        reply.log += "SPIR-V is not generated for failed compile or link\n";
        return reply;
    }
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    options.disableOptimizer = !request.optimise;
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(*program.getIntermediate(shader.getStage()), reply.module, &logger,
                          &options);
    reply.log += logger.getAllMessages();
    return reply;
}

void send(const reply &reply)
{
    glslang_reply header = {reply.status, uint32_t(reply.log.size()),
                            uint32_t(reply.module.size() * sizeof reply.module[0])};
    std::cout.write(reinterpret_cast<const char *>(&header), sizeof header) << reply.log;
    std::cout.write(reinterpret_cast<const char *>(reply.module.data()), header.module_size)
        .flush();
}

string version_line()
{
    glslang::Version version = glslang::GetVersion();
    std::ostringstream line;
    line << glslang::GetSpirvGeneratorVersion() << ':' << version.major << '.' << version.minor
         << '.' << version.patch << version.flavor << '\n';
    return line.str();
}

} // namespace

int main(int argc, char **)
{
    if (argc > 1) {
        std::cerr << "spv2mimg-glslang is started by spv2mimg, and takes no arguments\n";
        return 2;
    }
    std::ios::sync_with_stdio(false);
    glslang::InitializeProcess();
    send({GLSLANG_COMPILED, version_line()});
    while (std::cin.peek() != EOF) {
        request request;
        strings words;
        for (string word; std::getline(std::cin, word, '\0') && !word.empty();)
            words.push_back(word);
        bool accepted = parse_arguments(words, request) && load_source(request);
        send(accepted ? compile(request) : reply{});
    }
    return 0;
}
