"""`hearout doctor`."""

import typer

from hearout.cli.options import ModelOptions
from hearout.cli.shape import ShapeOptions
from hearout.cli.terminal import counted


def doctor(*, shape: ShapeOptions, model: ModelOptions) -> None:
    """Check the model and the store, or Kafka and Redis, and say how to fix what is wrong."""
    from hearout.stream import diagnosis
    from hearout.stream.diagnosis import folder, kafka, redis
    from hearout.stream.diagnosis import model as bundle

    checks: list[diagnosis.Check] = [lambda: bundle.check(model.predictor())]
    if shape.kafka or shape.redis:
        checks += [lambda: kafka.check(shape.brokers()), lambda: redis.check(shape.redis_store())]
    else:
        checks.append(lambda: folder.check(shape.folder()))
    levels = []
    for check in checks:
        for finding in diagnosis.run(check):
            print(f"{finding.level:8} {finding.text}", flush=True)
            levels.append(finding.level)
    print(f"{counted(levels.count('problem'), 'problem')}, {counted(levels.count('warning'), 'warning')}.")
    raise typer.Exit("problem" in levels)
