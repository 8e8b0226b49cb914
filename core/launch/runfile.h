// The file that a run streams into. No other mpilens writes it meanwhile, and a failed write loses no earlier run.
#pragma once

#include <QFile>

#include <string>

namespace mpilens
{

class RunFile
{
public:
    /// An empty path gives a new file in `folder`, named after `stem`. Throws InputError if the file cannot be written.
    RunFile(const std::string& path, const std::string& folder, const std::string& stem);
    ~RunFile();

    std::string path() const { return m_file.fileName().toStdString(); }

    bool isOpen() const { return m_file.isOpen(); }
    bool holdsEarlierRun() const { return !m_begun && !m_file.isSequential() && m_file.size() > 0; }

    /// The first call replaces what the file held. Throws RunError, having put that back.
    void append(const std::string& text);
    /// Leaves the file even if it is still empty, so that no other run takes its name.
    void keep() { m_created = false; }
    /// Lets others have the file. A new one that is still empty is removed.
    void close();

private:
    void replaceContents();

    QFile m_file;
    bool m_created = false;
    bool m_begun = false;
    QByteArray m_replaced;
};

} // namespace mpilens
