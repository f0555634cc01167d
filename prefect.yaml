# For work pools: start a process worker in this folder, then `prefect deploy --all`. See docs/operations.md.
name: consensum

pull:
- prefect.deployments.steps.set_working_directory:
    directory: "{{ $PWD }}"

deployments:
- name: nightly
  entrypoint: flows/retrain.py:retrain
  work_pool:
    name: consensum
  concurrency_limit:
    limit: 1
    collision_strategy: CANCEL_NEW
  schedules:
  - cron: 0 3 * * *
