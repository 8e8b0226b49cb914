#include "ui/explore/store.h"

namespace mpilens
{

void Store::edit(const std::function<void(Workspace&)>& change)
{
    change(m_workspace);
    emit changed();
    m_presentationJob.ask([workspace = m_workspace] { return present(workspace); },
                          [this](Presentation presentation) {
                              m_presentation = std::move(presentation);
                              emit presented();
                          },
                          [this](const std::string& problem) { emit failed(problem); });
}

void Store::replace(Workspace other)
{
    remove(transformed(m_workspace.entries, &Entry::id));
    edit([&](Workspace& workspace) { workspace.adopt(std::move(other)); });
}

void Store::rename(int id, const std::string& title)
{
    if (m_workspace.find(id)->title == title)
        return;
    m_renamed.push_back(id);
    edit([&](Workspace& workspace) { workspace.find(id)->title = title; });
}

bool Store::hasRenamedRuns() const
{
    return std::ranges::any_of(m_renamed, [this](int id) { return m_workspace.find(id) != nullptr; });
}

void Store::remove(const std::vector<int>& ids)
{
    constexpr std::size_t mostRemovalsKept = 10;
    std::vector<Entry> removed;
    for (const int id : ids)
        if (const Entry* entry = m_workspace.find(id); entry != nullptr && !entry->live)
            removed.push_back(*entry);
    if (removed.empty())
        return;
    if (m_removals.size() == mostRemovalsKept)
        m_removals.erase(m_removals.begin());
    m_removals.push_back(removed);
    edit([&](Workspace& workspace) {
        for (const Entry& entry : removed)
            workspace.remove(entry.id);
    });
}

void Store::undoRemoval()
{
    if (m_removals.empty())
        return;
    const auto restored = std::move(m_removals.back());
    m_removals.pop_back();
    edit([&](Workspace& workspace) {
        workspace.entries.insert(workspace.entries.end(), restored.begin(), restored.end());
        std::ranges::sort(workspace.entries, {}, &Entry::id);
        workspace.current = {restored.front().id, 0};
    });
}

} // namespace mpilens
