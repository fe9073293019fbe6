resources:
  jobs:
    serendip:
      name: serendip
      description: Recommends places that people will like and would not have found themselves.
      max_concurrent_runs: 1
      schedule:
        quartz_cron_expression: ${var.schedule}
        timezone_id: UTC
      environments:
        - environment_key: serendip
          spec:
            environment_version: "4"
            dependencies:
              - ./dist/*.whl
      tasks:
        - task_key: ingest
          environment_key: serendip
          max_retries: 2
          python_wheel_task:
            package_name: serendip
            entry_point: serendip
            parameters:
              - ingest
              - --checkins=${var.checkins}
              - --schema=${var.schema}
              - --config=${var.config}
              - --run-id={{job.run_id}}
        - task_key: incidence
          depends_on: [{task_key: ingest}]
          environment_key: serendip
          max_retries: 2
          python_wheel_task:
            package_name: serendip
            entry_point: serendip
            parameters:
              - incidence
              - --schema=${var.schema}
              - --config=${var.config}
              - --run-id={{job.run_id}}
        - task_key: covisits
          depends_on: [{task_key: incidence}, {task_key: ingest}]
          environment_key: serendip
          max_retries: 2
          python_wheel_task:
            package_name: serendip
            entry_point: serendip
            parameters:
              - covisits
              - --schema=${var.schema}
              - --config=${var.config}
              - --run-id={{job.run_id}}
        - task_key: neighbourhoods
          depends_on: [{task_key: incidence}]
          environment_key: serendip
          max_retries: 2
          python_wheel_task:
            package_name: serendip
            entry_point: serendip
            parameters:
              - neighbourhoods
              - --schema=${var.schema}
              - --config=${var.config}
              - --run-id={{job.run_id}}
        - task_key: similarity
          depends_on: [{task_key: ingest}]
          environment_key: serendip
          max_retries: 2
          python_wheel_task:
            package_name: serendip
            entry_point: serendip
            parameters:
              - similarity
              - --schema=${var.schema}
              - --config=${var.config}
              - --run-id={{job.run_id}}
        - task_key: recommend
          depends_on: [{task_key: incidence}, {task_key: ingest}, {task_key: similarity}]
          environment_key: serendip
          max_retries: 2
          python_wheel_task:
            package_name: serendip
            entry_point: serendip
            parameters:
              - recommend
              - --schema=${var.schema}
              - --config=${var.config}
              - --run-id={{job.run_id}}
        # Through `run`, which leaves this stage out where the check-ins have no times.
        - task_key: evaluate
          depends_on: [{task_key: ingest}, {task_key: similarity}]
          environment_key: serendip
          max_retries: 2
          python_wheel_task:
            package_name: serendip
            entry_point: serendip
            parameters:
              - run
              - --skip=ingest,incidence,covisits,neighbourhoods,similarity,recommend,report
              - --schema=${var.schema}
              - --config=${var.config}
              - --run-id={{job.run_id}}
        # Left out in the same way, unless the config file sets report.output to a path in a Volume.
        - task_key: report
          depends_on: [{task_key: ingest}, {task_key: recommend}, {task_key: evaluate}]
          environment_key: serendip
          max_retries: 2
          python_wheel_task:
            package_name: serendip
            entry_point: serendip
            parameters:
              - run
              - --skip=ingest,incidence,covisits,neighbourhoods,similarity,recommend,evaluate
              - --schema=${var.schema}
              - --config=${var.config}
              - --run-id={{job.run_id}}
