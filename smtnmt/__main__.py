from smtnmt.cli import main

main()
