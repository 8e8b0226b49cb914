// The lines of a job log, without what launchers, CI systems and terminals add: tags, time stamps, colours.
// Markup from a bug report is removed too.
#pragma once

#include "core/base/text.h"
#include "core/formats/options.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mpilens::formats
{

constexpr bool isBlank(char c)
{
    return c == ' ' || c == '\t';
}

inline bool holds(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

/// Without a byte order mark, and without a last line that is still being written.
std::string_view readablePart(std::string_view text, const ReadOptions& options);

/// What follows the first `mark`, trimmed; empty if there is none.
std::string_view after(std::string_view text, std::string_view mark);
std::string_view firstWord(std::string_view text);
/// Replaces `words` with the parts of the text between blanks.
void splitWords(std::string_view text, std::vector<std::string_view>& words);

/// Whole lines of a text.
struct Passage {
    std::string_view text;
    long firstLine = 1;
};

/// Valid until the next line is taken.
struct Line {
    std::string_view source; ///< In the text itself.
    std::string_view raw;    ///< Only colour codes are removed.
    std::string_view padded; ///< Tags, time stamps and markup are removed too.
    std::string_view text;   ///< And it is trimmed.
    std::span<const std::string_view> words;
    long number = 0;
    bool unterminated = false; ///< The text ends here without a newline.

    /// The words after a comment's "#", which Markdown often swallows.
    std::span<const std::string_view> uncommented() const;
};

class Lines
{
public:
    /// `rankLabels` says whether "12: " before a line is srun's label, rather than data.
    explicit Lines(std::string_view text, bool rankLabels = true, long firstNumber = 1);

    /// Null after the last.
    const Line* next();

private:
    std::string_view withoutPrefixes(std::string_view text);

    std::string_view m_text;
    bool m_rankLabels;
    std::size_t m_start = 0;
    std::size_t m_newline;
    std::string m_plain;
    std::string m_untagged;
    std::string m_spaced;
    std::string m_unmarked;
    std::string m_hostLabel; ///< "node01:", once seen before a comment.
    std::vector<std::string_view> m_words;
    Line m_line;
};

} // namespace mpilens::formats
