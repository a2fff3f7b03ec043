from nonet.cli import main

main()
