# From the repository's root: docker build -f deploy/Dockerfile -t hearout .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY cli cli
COPY dashboard dashboard
COPY models models
COPY stream stream
RUN python -m venv /opt/hearout && /opt/hearout/bin/pip install --no-cache-dir .

FROM python:3.11-slim
COPY --from=build /opt/hearout /opt/hearout
RUN useradd --uid 10001 --user-group hearout && install -d -m 700 -o hearout -g hearout /data
# A container has its own network. Publishing a port is what opens it to others.
ENV PATH=/opt/hearout/bin:$PATH HEAROUT_DATA=/data HEAROUT_HOST=0.0.0.0 HEAROUT_HEALTH_HOST=0.0.0.0
USER 10001:10001
EXPOSE 8000
ENTRYPOINT ["hearout"]
CMD ["serve"]
