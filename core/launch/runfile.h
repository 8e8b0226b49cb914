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

    /// The first call replaces the earlier contents. If a write fails, it restores them and throws RunError.
    void append(const std::string& text);
    /// Waits until what was written is on the disk. It fails for a pipe or a device.
    bool sync() const;
    /// Keeps the file even if it is still empty, so that no other run takes its name.
    void keep() { m_created = false; }
    /// Closes and unlocks the file. A new one that is still empty is removed.
    void close();

private:
    void replaceContents();

    QFile m_file;
    bool m_created = false;
    bool m_begun = false;
    QByteArray m_replaced;
};

} // namespace mpilens
