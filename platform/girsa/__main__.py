from girsa.cli import main

main()
