from tedder.cli import main

main()
