FROM python:3.12-slim-bookworm

# For `lipweb backup`. Its major version must not be below that of the server in compose.yaml.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client-15 \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir uv \
    && cd /source \
    && uv pip install --system --no-cache --compile-bytecode --constraint requirements.txt . \
    && rm -rf /source

RUN useradd --uid 1000 --create-home lipweb && install -d -o lipweb -g lipweb -m 700 /data /backups
USER lipweb
WORKDIR /home/lipweb
ENV LIPWEB_DATA_DIR=/data PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["lipweb", "serve", "--https"]
