from tsvista.cli.app import main

main()
