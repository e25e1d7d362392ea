FROM python:3.11-slim

COPY pyproject.toml constraints.txt README.md /source/
COPY super5_service /source/super5_service
COPY ratings /source/ratings
COPY games /source/games
COPY notifications /source/notifications
COPY players /source/players
COPY core /source/core
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --uid 10001 --create-home super5 \
    && install --directory --owner super5 --mode 700 /data

USER 10001
ENV SUPER5_DATA_DIR=/data
EXPOSE 8000
CMD ["super5", "web", "--host", "0.0.0.0", "--port", "8000"]
