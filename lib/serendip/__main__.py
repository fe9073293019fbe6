from serendip.cli import main

main()
