#include "tests/support/needs.h"

#include <QStandardPaths>
#include <QStringList>

#include <gtest/gtest.h>

#include <filesystem>
#include <stdexcept>

namespace mpilens::test
{

void skipOutsideCi(const std::string& reason)
{
    if (!qEnvironmentVariableIsEmpty("CI"))
        throw std::runtime_error(reason + "; the test is not skipped because CI is set");
    [&] { GTEST_SKIP() << reason; }();
    // GoogleTest takes this exception for a result that has been reported already.
    throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, reason.c_str()});
}

void needPrograms(const std::vector<std::string>& names)
{
    QStringList absent;
    for (const std::string& name : names) {
        const QString program = QString::fromStdString(name);
        if (QStandardPaths::findExecutable(program).isEmpty() &&
            QStandardPaths::findExecutable(program, {"/usr/sbin", "/sbin"}).isEmpty())
            absent << program;
    }
    if (!absent.isEmpty())
        skipOutsideCi("needs programs that are not installed: " + absent.join(", ").toStdString());
}

void needSystemMpi()
{
    const std::string mpirun = QStandardPaths::findExecutable("mpirun").toStdString();
    if (std::error_code error; !std::filesystem::equivalent(mpirun, "/usr/bin/mpirun", error))
        skipOutsideCi("needs the system's MPI library, but the mpirun on PATH is not /usr/bin/mpirun");
}

} // namespace mpilens::test
