"""Keeps DataHub's client loaded for many calls. Each line of input is JSON-quoted source, and gets one line of JSON."""

import ast
import json
import sys
import traceback

import launch_cli  # noqa: F401 (switches the check for new releases off)
from click.testing import CliRunner
from datahub.entrypoints import datahub as command


def cli(args, answers=None):
    result = CliRunner().invoke(command, args, input=answers, catch_exceptions=False)
    if result.exit_code != 0:
        raise RuntimeError(f"datahub {' '.join(args)} exited with {result.exit_code}:\n{result.output}")
    return result.stdout


def run(source, scope):
    """Gives the value of the last statement, if that is an expression."""
    module = ast.parse(source)
    last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, "<test>", "exec"), scope)
    return eval(compile(ast.Expression(last.value), "<test>", "eval"), scope) if last else None


def plain(value):
    return value.to_obj() if hasattr(value, "to_obj") else str(value)


replies, sys.stdout = sys.stdout, sys.stderr
scope = {"cli": cli}
for line in sys.stdin:
    try:
        reply = json.dumps({"value": run(json.loads(line), scope)}, default=plain)
    except BaseException:
        reply = json.dumps({"error": traceback.format_exc()})
    print(reply, file=replies, flush=True)
