"""`hearout worker`."""

import os
from typing import Annotated

from hearout.cli.options import ModelOptions, RuleOptions, option
from hearout.cli.shape import ClusterOptions


def worker(
    health_port: Annotated[
        int | None, option("--health-port", "Serve /healthz, /livez and /metrics here.", min=1, max=65535)
    ] = None,
    health_host: Annotated[str, option("--health-host", "The address for --health-port.")] = "127.0.0.1",
    *,
    cluster: ClusterOptions,
    model: ModelOptions,
    rules: RuleOptions,
) -> None:
    """Run a stream worker: messages from Kafka, through the model, into Redis and the events topic."""
    import asyncio
    import logging
    from contextlib import nullcontext

    from hearout.stream import telemetry
    from hearout.stream.kafka import probes
    from hearout.stream.kafka.batches import Handler
    from hearout.stream.kafka.watch import Watch
    from hearout.stream.kafka.worker import Worker

    telemetry.start_logging()
    producer, store = cluster.producer(), cluster.redis_store()
    handler = Handler(model.predictor(), rules.settings(), store, producer)
    running = Worker(producer.brokers, handler, Watch(producer.brokers, store))
    producer.connect()
    with probes.serving(health_host, health_port, running.health) if health_port else nullcontext():
        asked = asyncio.new_event_loop().run_until_complete(running.run())
    logging.getLogger(__name__).log(logging.INFO if asked else logging.ERROR, "Worker stopped")
    os._exit(0 if asked else 1)  # faust's threads may be stuck on a broker that has gone
