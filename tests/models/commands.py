from typer.testing import CliRunner

from hearout.cli.app import app


def run(*arguments):
    """Runs a command in this process, which has torch loaded already."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout
