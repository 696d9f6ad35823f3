# From the checkout's root: docker build -f deploy/Dockerfile -t babble .
FROM python:3.11-slim
RUN --mount=target=/source pip install --no-cache-dir "/source[postgres]"
RUN useradd --create-home --uid 1000 babble
USER babble
WORKDIR /home/babble
RUN mkdir -m 700 data models
ENTRYPOINT ["babble"]
CMD ["run"]
