# The MPI for coalix-mpi, unless MPI_HOME names another. `./run` installs it into .env-mpi/.
# It stands apart, so that nothing else is built with the libraries that it brings.
channels:
  - conda-forge
dependencies:
  - mpich
