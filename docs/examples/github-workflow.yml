# Save as .github/workflows/fedq.yml. Your repository has fedq as a submodule in fedq/, an adapter.py and an expected.json.
name: fedq
on: [push, pull_request]
permissions:
  contents: read
jobs:
  fedq:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Build fedq, and install what the learner needs
        run: |
          fedq/run --version
          echo "$PWD/fedq/build" >> "$GITHUB_PATH"
          sudo apt-get install -y python3-numpy
      - name: Hold the learner against the paper's algorithm
        run: fedq drive --algorithm fedq-hoeffding --junit drive.xml -- python3 adapter.py
      - name: Hold its claims against the saved verdicts
        if: ${{ !cancelled() }}
        run: >-
          fedq check --waive eq-4 x2-rounds --mdp riverswim:S=3,H=2 --episodes 1000 --paths 5
          --expect expected.json --junit check.xml -- python3 adapter.py
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: fedq
          path: |
            drive.xml
            check.xml
            fedq-*.jsonl
