// The main() of every test program. Each process has its own folders, so that tests can run at the same time.
#include <QDir>
#include <QTemporaryDir>

#include <gmock/gmock.h>

int main(int argc, char** argv)
{
    testing::InitGoogleMock(&argc, argv);
    // The name is short, since the paths of sockets below it are limited to 107 bytes.
    const QTemporaryDir folder(QDir::tempPath() + "/mpl.XXXXXX");
    // Two of Open MPI's launchers that start together would race to make their common folder in TMPDIR.
    for (const char* name : {"TMPDIR", "XDG_DATA_HOME", "XDG_CONFIG_HOME"})
        qputenv(name, folder.path().toLocal8Bit());
    return RUN_ALL_TESTS();
}
