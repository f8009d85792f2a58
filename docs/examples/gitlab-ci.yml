# Add to .gitlab-ci.yml. Your repository has fedq as a submodule in fedq/, an adapter.py and an expected.json.
fedq:
  image: debian:12
  timeout: 30 minutes
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  before_script:
    - fedq/run --version
    - export PATH="$PWD/fedq/build:$PATH"
    - apt-get install -y python3-numpy
  script:
    - fedq drive --algorithm fedq-hoeffding --junit drive.xml -- python3 adapter.py
    - >-
      fedq check --waive eq-4 x2-rounds --mdp riverswim:S=3,H=2 --episodes 1000 --paths 5
      --expect expected.json --junit check.xml -- python3 adapter.py
  artifacts:
    when: always
    paths:
      - fedq-*.jsonl
    reports:
      junit:
        - drive.xml
        - check.xml
