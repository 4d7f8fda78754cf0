name: spv2mimg
description: Fails a change that makes the image operations of a shader more expensive on AMD GPUs

inputs:
  since:
    description: >-
      The revision to compare with. By default it is the base of the pull request, the commit
      before the push, or else the default branch.
  fail-on:
    description: The value of --fail-on
    default: worse
  inputs:
    description: The list of shaders
    default: spv2mimg.inputs
  options:
    description: Further arguments, one on each line, such as --allow-new or --compiler=TEMPLATE
    default: ""
  working-directory:
    description: The folder to run in, within a checkout
    default: .
  artifact:
    description: The name under which the report page is uploaded; empty for no page
    default: shader-report

runs:
  using: composite
  steps:
    - id: set-up
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action-steps" set-up'

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/spv2mimg/bin
        key: ${{ steps.set-up.outputs.key }}

    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action-steps" build'

    # Saved at once, since a job that fails saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/spv2mimg/bin
        key: ${{ steps.set-up.outputs.key }}

    - id: compare
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: >-
          ${{ inputs.since || github.base_ref || github.event.merge_group.base_sha
              || (!github.event.created && github.event.before)
              || github.event.repository.default_branch }}
        FAIL_ON: ${{ inputs.fail-on }}
        LIST: ${{ inputs.inputs }}
        OPTIONS: ${{ inputs.options }}
        ARTIFACT: ${{ inputs.artifact }}
      run: '"$GITHUB_ACTION_PATH/packaging/action-steps" compare'

    - if: ${{ !cancelled() && steps.compare.outputs.page }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.compare.outputs.page }}
        overwrite: true
