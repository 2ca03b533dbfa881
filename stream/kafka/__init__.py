"""The cluster shape: Kafka is the inbox, and workers run the engine."""
