from serialist.cli.main import main

main()
