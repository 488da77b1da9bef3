FROM python:3.12-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/iicon \
    && /opt/iicon/bin/pip install --no-cache-dir --constraint requirements.txt .

FROM python:3.12-slim-bookworm
RUN useradd --create-home --uid 1000 iicon \
    && install --directory --owner iicon --mode 700 /data /backups
COPY --from=build /opt/iicon /opt/iicon
ENV PATH=/opt/iicon/bin:$PATH \
    IICON_HOME=/data \
    IICON_CACHE=/data/cache \
    HF_HOME=/data/downloads \
    IICON_BACKUPS=/backups
USER iicon
VOLUME ["/data", "/backups"]
EXPOSE 8000
ENTRYPOINT ["iicon"]
CMD ["serve", "--host", "0.0.0.0"]
