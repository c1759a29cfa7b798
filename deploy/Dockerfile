# Build from the top of the repository: docker build --file deploy/Dockerfile .
FROM python:3.11-slim

RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir "/source[s3]" \
    && useradd --system --uid 900 readinggroup \
    && install --directory --owner readinggroup --mode 700 /data

USER readinggroup
ENV READINGGROUP_DATA_DIR=/data
WORKDIR /data
VOLUME /data
EXPOSE 8000

HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz?only=web')"]
CMD ["readinggroup", "serve", "--host", "0.0.0.0"]
