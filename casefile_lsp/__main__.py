from casefile_lsp.cli import main

main()
