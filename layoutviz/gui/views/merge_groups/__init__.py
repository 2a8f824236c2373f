"""The merge groups: each access by address and program order, coloured by the vector access that it joins."""
