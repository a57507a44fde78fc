from bigtom_gen.cli import main

main()
