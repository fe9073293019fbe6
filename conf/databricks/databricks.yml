bundle:
  name: serendip

include:
  - serendip.job.yml
  - sylar.job.yml

# Serverless brings its own Spark, and installing another ends the session.
artifacts:
  serendip:
    type: whl
    path: .
    build: SERENDIP_WITHOUT_SPARK=1 python3 -m pip wheel --no-deps --wheel-dir dist ../..

variables:
  schema:
    description: The catalog.schema that holds the tables.
  checkins:
    description: The check-ins, as a path in a Volume or a catalog table.
  documents:
    description: SyLAR's articles, as a path in a Volume or a catalog table.
  tracks:
    description: SyLAR's audio files, or a table of tracks.
  listeners:
    description: SyLAR's listeners, each with a place or a route.
  ner_model:
    description: The wheel of spaCy's entity model, as an address or a path in a Volume.
    default: https://github.com/explosion/spacy-models/releases/download/en_core_web_sm-3.8.0/en_core_web_sm-3.8.0-py3-none-any.whl
  config:
    description: A TOML file of settings in a Volume. Empty for the defaults.
    default: ""
  schedule:
    description: When to run, as a Quartz cron expression in UTC.
    default: 0 0 2 * * ?

targets:
  dev:
    mode: development
    default: true
    variables:
      schema: main.serendip_dev
      checkins: /Volumes/main/serendip_dev/input/checkins
      documents: /Volumes/main/serendip_dev/input/documents
      tracks: /Volumes/main/serendip_dev/input/tracks
      listeners: /Volumes/main/serendip_dev/input/listeners
  prod:
    mode: production
    workspace:
      root_path: /Workspace/Users/${workspace.current_user.userName}/.bundle/${bundle.name}/${bundle.target}
    variables:
      schema: main.serendip
      checkins: /Volumes/main/serendip/input/checkins
      documents: /Volumes/main/serendip/input/documents
      tracks: /Volumes/main/serendip/input/tracks
      listeners: /Volumes/main/serendip/input/listeners
