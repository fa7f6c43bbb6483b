name: shortfall check
description: Checks that a Claude Code project's or plugin's hooks, skills and instructions will reach the model whole

inputs:
  path:
    description: The folder of a project, a plugin or a marketplace
    default: "."
  run-hooks:
    description: Whether to execute the hooks, true or false. A runner has no transcripts, so their output is judged only if they run
    default: "true"
  events:
    description: The events whose hooks are executed, as a list with commas, or all
    default: SessionStart
  program:
    description: A shortfall program that is already installed. Without it, the action builds one from its own source
    default: ""

runs:
  using: composite
  # Inputs reach the shell only as variables, so none can be read as code.
  steps:
    - name: Build shortfall
      if: inputs.program == ''
      shell: bash
      # Here, the checked project's own Rust settings do not apply.
      working-directory: ${{ github.action_path }}
      # `check` needs neither Parquet nor optimisation, and those take most of a build's time.
      run: cargo install --locked --debug --no-default-features --path . --root "$RUNNER_TEMP/shortfall"

    - name: Check
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_RUN_HOOKS: ${{ inputs.run-hooks }}
        INPUT_EVENTS: ${{ inputs.events }}
        INPUT_PROGRAM: ${{ inputs.program }}
      run: |
        flags=(--format github --verbose)
        case $INPUT_RUN_HOOKS in
          true) flags+=(--run-hooks "--events=${INPUT_EVENTS// /}") ;;
          false) ;;
          *) echo "::error::The input run-hooks must be true or false."; exit 2 ;;
        esac
        "${INPUT_PROGRAM:-$RUNNER_TEMP/shortfall/bin/shortfall}" check "${flags[@]}" -- "$INPUT_PATH"
