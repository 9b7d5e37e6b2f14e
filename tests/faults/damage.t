Seeded damage to a store's file. Each is refused, or else has missed all that
matters: see tools/damage.py, which prints any seed that is neither.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../fixtures/fixtures.sh"
  $ load_store good; store-probe good/server_priv/store history churn 6
  $ "$TESTDIR/../tools/damage.py" good/server_priv/store 1 40
  refused: [1-9] zeros, [1-9] garbage, \d sector, \d misplaced, [1-9] bit, \d page_header, \d file_header, [1-9] cut (re)
