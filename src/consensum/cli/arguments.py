"""Every command and its arguments. Imports nothing slow, so that `--help` is instant."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

from consensum.options import InputOptions, Options, format_flag, list_option_specs

FORMATS = ("text", "json", "md", "csv", "html")
SOLVER_OPTIONS = ("k", "unit", "epsilon", "solver", "backend", "time_limit")


def build_parser() -> ArgumentParser:
    """Return the parser. Each command sets `handler` to "module:function" in this package."""
    parser = ArgumentParser(prog="consensum", description="Summaries of many reviews that people can trust.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_review_commands(commands)
    _add_project_commands(commands)
    _add_study_commands(commands)
    return parser


def build_options[T: (Options, InputOptions)](options_class: type[T], arguments: Namespace) -> T:
    """Return `options_class` with the values that were given on the command line."""
    values = {name: getattr(arguments, name, None) for name in list_option_specs(options_class)}
    return options_class(**{name: value for name, value in values.items() if value is not None})


def _add_review_commands(commands: Any) -> None:
    command = _add_command(commands, "summarize", "reviews:run_summarize", "Summarize each item in a file of reviews.")
    _add_input(command)
    _add_options(command, Options, list_option_specs(Options))
    _add_output(command)

    description = "List the (concept, sentiment) pairs in a file of reviews."
    command = _add_command(commands, "opinions", "reviews:list_opinions", description)
    _add_input(command)
    _add_options(command, Options, ("extractor", "ontology", "sentiment"))
    _add_output(command)

    description = "Write the ontology induced from a file of reviews, as CSV."
    command = _add_command(commands, "ontology", "reviews:export_ontology", description)
    _add_input(command)
    _add_options(command, Options, ("extractor",))
    _add_output(command, with_format=False)

    command = _add_command(commands, "cover", "pairs:cover_pairs", "Solve the coverage problem on given pairs.")
    command.add_argument("file", type=Path, metavar="PAIRS", help="columns item, review, sentence, concept, sentiment")
    _add_options(command, Options, ("ontology",), required=True)
    _add_options(command, Options, SOLVER_OPTIONS)
    _add_output(command)

    description = "Score summaries against a corpus's references."
    command = _add_command(commands, "evaluate", "scores:evaluate_summaries", description)
    command.add_argument("file", type=Path, metavar="CORPUS")
    command.add_argument("summaries", type=Path, metavar="SUMMARIES", help="JSON lines with item and summary")
    command.add_argument("--field", action="append", help="the field to score, if not summary; may be repeated")
    command.add_argument("--against", metavar="FIELD", help="test each field against this one")
    command.add_argument("--judge", type=int, default=0, metavar="N", help="judge support and verdict on N items")
    _add_output(command)

    description = "Download the default models and compile the solvers, for offline use."
    _add_command(commands, "prepare", "reviews:prepare_models", description)

    command = _add_command(commands, "serve", "serve:serve_summaries", "Serve summaries over HTTP.")
    command.add_argument("--model", metavar="URI", help="default: the project's current champion")
    command.add_argument("--host", default="127.0.0.1", help="any address but loopback requires CONSENSUM_TOKEN")
    command.add_argument("--port", type=int, default=8000)


def _add_project_commands(commands: Any) -> None:
    command = _add_command(commands, "init", "project:create_project", "Create a pipeline project, or upgrade one.")
    command.add_argument("directory", type=Path, metavar="DIR")

    description = "Run the pipeline with Prefect: all stages, or up to those named."
    command = _add_command(commands, "run", "project:run_project", description)
    command.add_argument("stages", nargs="*", metavar="STAGE")
    command.add_argument(
        "-S", dest="overrides", action="append", default=[], metavar="KEY=VALUE", help="edit params.yaml"
    )

    command = _add_command(commands, "stage", "stage:run_stage", "Run one stage command, as dvc.yaml does.")
    command.add_argument("name", metavar="STAGE")
    command.add_argument("components", nargs="*", metavar="NAME")

    command = _add_command(commands, "ui", "project:start_ui", "Open MLflow's UI on the project's store.")
    command.add_argument("--host", default="127.0.0.1")
    command.add_argument("--port", type=int, default=5000)

    command = _add_command(commands, "schedule", "project:serve_schedule", "Retrain on a schedule, until stopped.")
    command.add_argument("--cron", required=True, help='such as "0 3 * * *", in UTC')
    command.add_argument("--port", type=int, default=4200, help="the port of the local Prefect server")

    _add_command(commands, "rollback", "project:roll_back", "Make the previous champion the champion again.")

    description = "Train a model version again, from its parameters and data."
    command = _add_command(commands, "rebuild", "project:rebuild_version", description)
    command.add_argument("uri", metavar="URI", help="such as models:/summarizer/3")
    command.add_argument("directory", type=Path, metavar="DIR", help="the directory of the new project")


def _add_study_commands(commands: Any) -> None:
    key_help = "the file that maps each comparison to its systems; do not give it to raters"
    command = _add_command(commands, "study-sheet", "study:write_sheet", "Write a blinded best-worst sheet.")
    command.add_argument("systems", nargs="+", metavar="SYSTEM", help="three or more systems, or reference")
    command.add_argument("--items", type=int, default=50, metavar="N", help="the number of test items (default: 50)")
    command.add_argument("--rater", type=int, default=1, metavar="N", help="each rater gets a different order")
    command.add_argument("--key", type=Path, default=Path("study-key.json"), help=key_help)
    _add_output(command, with_format=False)

    command = _add_command(commands, "study-score", "study:score_study", "Score filled best-worst sheets into MLflow.")
    command.add_argument("sheets", nargs="+", type=Path, metavar="SHEET")
    command.add_argument("--key", type=Path, default=Path("study-key.json"), help=key_help)
    _add_output(command)


def _add_command(commands: Any, name: str, handler: str, description: str) -> ArgumentParser:
    command = commands.add_parser(name, help=description, description=description)
    command.set_defaults(handler=handler)
    return command


def _add_options(command: ArgumentParser, options_class: Any, names: Iterable[str], required: bool = False) -> None:
    specs = list_option_specs(options_class)
    defaults = {option.name: option.default for option in fields(options_class)}
    for name in names:
        spec = specs[name]
        command.add_argument(
            format_flag(name),
            action="append" if spec.repeatable else "store",
            type=spec.parse,
            choices=spec.choices or None,
            metavar=spec.metavar,
            required=required,
            help=f"{spec.help} (default: {defaults[name]})" if defaults[name] else spec.help,
        )


def _add_input(command: ArgumentParser) -> None:
    file_help = "CSV, TSV, Excel, Parquet, JSON or text; - for stdin"
    command.add_argument("file", type=Path, metavar="FILE", help=file_help)
    _add_options(command, InputOptions, list_option_specs(InputOptions))


def _add_output(command: ArgumentParser, with_format: bool = True) -> None:
    if with_format:
        command.add_argument("--format", choices=FORMATS, default="text")
    command.add_argument("-o", "--output", type=Path, metavar="PATH")
