"""One module for each stage command of `dvc.yaml`. Its `run_stage` reads inputs, calls the library and writes."""
