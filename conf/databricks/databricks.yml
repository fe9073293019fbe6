bundle:
  name: serendip

include:
  - serendip.job.yml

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
  prod:
    mode: production
    workspace:
      root_path: /Workspace/Users/${workspace.current_user.userName}/.bundle/${bundle.name}/${bundle.target}
    variables:
      schema: main.serendip
      checkins: /Volumes/main/serendip/input/checkins
