// mpilens-engine: measures under mpirun, and writes records to standard output.
#include "core/engine/engine.h"

int main(int argc, char** argv)
{
    return mpilens::engineMain({argv, argv + argc});
}
