from hf_discourse.cli.app import main

main()
