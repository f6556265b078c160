# The server in rival.py, as a target. run.sh starts it and sets RIVAL_PORT.
name: langchain
url: "http://127.0.0.1:{{env.RIVAL_PORT}}/ask"
body: {question: "{{question}}"}
load: {url: "http://127.0.0.1:{{env.RIVAL_PORT}}/documents", upload: file}
reset: {url: "http://127.0.0.1:{{env.RIVAL_PORT}}/documents", method: DELETE}
concurrency: 1  # It answers one at a time, and a queue would count as its latency.
