# Runs seobandit every day. In a PRIVATE repository:
# - Save this as .github/workflows/seobandit.yml.
# - Add {{ word(config) }}, and add it again whenever you change it.
{% if archive %}
# - Add {{ archive }}, a ZIP of the seobandit that you installed.
{% endif %}
# - Under Settings > Secrets and variables > Actions, make these secrets:
{% for secret, file in secret_files.items() %}
#     {{ secret }}, with the whole text of {{ word(file) }}
{% endfor %}
name: seobandit

on:
  schedule:
    - cron: "{{ cron }}"
      timezone: "{{ timezone }}"
  workflow_dispatch:

permissions:
  contents: read

# One run at a time, and none is cut short by the next.
concurrency:
  group: seobandit
  cancel-in-progress: false

jobs:
  run:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    env:
      TZ: "{{ timezone }}"
    steps:
      - name: Refuse to show your figures in a public log
        env:
          GH_TOKEN: {{ "${{ github.token }}" }}
        run: test "$(gh api "repos/$GITHUB_REPOSITORY" --jq .private)" = true
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - name: Install seobandit
        run: |
          pip install {{ word(requirement) }}
      - name: Write the secrets to their files
        env:
{% for secret in secret_files %}
          {{ secret }}: {{ "${{ secrets." ~ secret ~ " }}" }}
{% endfor %}
        run: |
{% for secret, file in secret_files.items() %}
          printenv {{ secret }} | install -D -m 600 /dev/stdin {{ word("./" ~ file) }}
{% endfor %}
      - name: Run seobandit
        run: |
          seobandit run --config {{ word("./" ~ config) }}
