# Reproduces the pipeline for each pull request, and reports how the metrics differ from the base branch's.
name: retrain

on: [pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  retrain:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0
    - uses: actions/setup-python@v6
      with:
        python-version: "3.15"
    - name: Install consensum
      env:
        # In a project, set the repository variable CONSENSUM to the package's git URL or wheel.
        PACKAGE: ${{ vars.CONSENSUM || '.' }}
      run: |
        pip install uv
        uv pip install --system --torch-backend cpu "$PACKAGE"
        consensum init .
    - name: Fetch what earlier runs pushed
      run: if dvc remote default; then dvc pull --allow-missing --run-cache; fi
    - run: dvc repro
    - name: Report
      env:
        BASE: ${{ github.base_ref || github.ref_name }}
      run: dvc metrics diff "origin/$BASE" --md >> "$GITHUB_STEP_SUMMARY"
