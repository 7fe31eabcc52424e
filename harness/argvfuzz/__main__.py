from argvfuzz.cli.main import main

main()
