// How each form of call is passed on and counted. An observer gets the arguments as machine words, and the real
// function.
#pragma once

#include "core/recorder/call.h"

#include <cstdlib>

namespace mpilens::recorder
{

/// Every argument of a recorded call is an integer, a pointer or a handle, and takes one register or one stack slot. As
/// words they pass through unharmed even to a library whose handles are wider than those in our mpi.h.
using Word = std::uintptr_t;
static_assert(sizeof(Word) == sizeof(MPI_Offset), "the recorder needs a 64-bit system");

template <std::size_t Length>
using Words = std::array<Word, Length>;

template <typename Type>
Type as(Word word)
{
    if constexpr (std::is_pointer_v<Type>)
        return std::bit_cast<Type>(word);
    else
        return static_cast<Type>(word);
}

template <std::size_t Length>
int passOn(void* function, const Words<Length>& words)
{
    return std::apply([&](auto... each) { return reinterpret_cast<int (*)(decltype(each)...)>(function)(each...); },
                      words);
}

/// Calls `describe` with the first words, as the parameters of `Signature`.
template <typename... Parameters>
Transfer described(int (* /*signature*/)(Parameters...), const auto& describe, const auto& words)
{
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        return describe(as<Parameters>(std::get<Index>(words))...);
    }(std::index_sequence_for<Parameters...>());
}

/// Makes the call, and counts what it did if it succeeded.
int observed(Call& call, void* function, const auto& words, const auto& count)
{
    call.begin();
    const int result = passOn(function, words);
    call.returned();
    if (result == MPI_SUCCESS)
        count();
    call.finish();
    return result;
}

/// Puts `own` in the place of a status that the program ignores.
inline MPI_Status* statusIn(Word& word, MPI_Status* own)
{
    if (as<MPI_Status*>(word) == MPI_STATUS_IGNORE || as<MPI_Status*>(word) == MPI_STATUSES_IGNORE)
        word = std::bit_cast<Word>(own);
    return as<MPI_Status*>(word);
}

/// Room for a few items on the stack, or for more on the heap. It is null if memory has run out.
template <typename Item>
class Scratch
{
public:
    explicit Scratch(int count)
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle may be a pointer.
        : m_items(count <= std::ssize(m_few) ? m_few.data() : static_cast<Item*>(std::malloc(count * sizeof(Item))))
    {
    }
    Scratch(const Scratch&) = delete;
    ~Scratch()
    {
        if (m_items != m_few.data())
            std::free(static_cast<void*>(m_items));
    }

    Item* data() const { return m_items; }

private:
    std::array<Item, 32> m_few;
    Item* m_items;
};

namespace observer
{

template <typename Signature, const auto& describe>
inline constexpr auto blocking = [](Call& call, void* function, auto& words) {
    return observed(call, function, words, [&] { call.completed(described(Signature(), describe, words)); });
};

template <typename Signature, const auto& describe>
inline constexpr auto withStatus = [](Call& call, void* function, auto& words) {
    MPI_Status own{};
    const MPI_Status* status = statusIn(words.back(), &own);
    return observed(call, function, words, [&] { call.completed(described(Signature(), describe, words), status); });
};

template <typename Signature, const auto& describe>
inline constexpr auto nonblocking = [](Call& call, void* function, auto& words) {
    return observed(call, function, words,
                    [&] { call.posted(described(Signature(), describe, words), *as<MPI_Request*>(words.back())); });
};

template <typename Signature, const auto& describe>
inline constexpr auto persistent = [](Call& call, void* function, auto& words) {
    return observed(call, function, words, [&] {
        call.madePersistent(described(Signature(), describe, words), *as<MPI_Request*>(words.back()));
    });
};

inline constexpr auto timed = [](Call& call, void* function, auto& words) {
    return observed(call, function, words, [] {});
};

inline constexpr auto cancel = [](Call& call, void* function, auto& words) {
    hasCancelled = true;
    return timed(call, function, words);
};

/// A probe that need not find a message has its flag as the fourth argument.
template <bool HasFlag, bool Matches>
inline constexpr auto probe = [](Call& call, void* function, auto& words) {
    MPI_Status own{};
    const MPI_Status* status = statusIn(words.back(), &own);
    return observed(call, function, words, [&] {
        if (!HasFlag || *as<int*>(words[3]) != 0)
            call.probed(as<MPI_Comm>(words[2]), *status, Matches);
    });
};

/// Where the requests are, and how many.
inline std::pair<MPI_Request*, int> requestsIn(const auto& words, bool isArray)
{
    auto* requests = as<MPI_Request*>(words.data()[isArray ? 1 : 0]);
    return {requests, requests == nullptr ? 0 : std::max(isArray ? as<int>(words[0]) : 1, 0)};
}

/// A call may overwrite its handles, so `count` gets a copy of them from before.
int withHandles(Call& call, void* function, auto& words, bool isArray, const auto& count)
{
    const auto [requests, length] = requestsIn(words, isArray);
    const Scratch<MPI_Request> handles(length);
    if (handles.data() == nullptr)
        return timed(call, function, words);
    std::copy_n(requests, length, handles.data());
    return observed(call, function, words, [&, copied = length] { count(handles.data(), copied); });
}

template <bool IsArray>
inline constexpr auto start = [](Call& call, void* function, auto& words) {
    return withHandles(call, function, words, IsArray, [&](const MPI_Request* handles, int length) {
        for (int index = 0; index < length; ++index)
            call.started(handles[index], requestsIn(words, IsArray).first[index]);
    });
};

inline constexpr auto freeRequest = [](Call& call, void* function, auto& words) {
    return withHandles(call, function, words, false, [&](const MPI_Request* handles, int) { call.freed(*handles); });
};

enum class Completes { One, Any, All, Some };

/// A test, other than MPI_Testsome, has a flag before its status.
template <Completes Which, bool HasFlag>
inline constexpr auto completion = [](Call& call, void* function, auto& words) {
    constexpr bool isArray = Which != Completes::One;
    const bool hasStatusForEach = Which == Completes::All || Which == Completes::Some;
    const Scratch<MPI_Status> own(hasStatusForEach ? requestsIn(words, isArray).second : 1);
    if (own.data() == nullptr)
        return timed(call, function, words);
    const MPI_Status* statuses = statusIn(words.back(), own.data());
    return withHandles(call, function, words, isArray, [&](const MPI_Request* handles, int length) {
        if (HasFlag && *as<int*>(words[words.size() - 2]) == 0)
            return;
        // NOLINTNEXTLINE(bugprone-branch-clone): it takes the discarded branches for equal ones.
        if constexpr (Which == Completes::Any) {
            if (const int index = *as<int*>(words[2]); index != MPI_UNDEFINED)
                call.waitedFor(handles[index], *statuses);
        } else if constexpr (Which == Completes::Some) {
            // MPI_UNDEFINED is negative.
            for (int done = 0; done < *as<int*>(words[2]); ++done)
                call.waitedFor(handles[as<int*>(words[3])[done]], statuses[done]);
        } else {
            for (int index = 0; index < length; ++index)
                call.waitedFor(handles[index], statuses[index]);
        }
    });
};

} // namespace observer
} // namespace mpilens::recorder
