#include "core/engine/benchmarks/payload.h"

#include <cstring>

namespace mpilens
{
namespace
{

using Word = std::uint64_t;
constexpr Word wordStep = 0x9e3779b97f4a7c15;
constexpr Bytes wordBytes = sizeof(Word);

Word payloadWord(int rank, Bytes index)
{
    return static_cast<Word>(rank + 1) * 0xd1b54a32d192ed03 + static_cast<Word>(index) * wordStep;
}

char payloadByte(int rank, Bytes offset)
{
    const Word word = payloadWord(rank, offset / wordBytes);
    return reinterpret_cast<const char*>(&word)[offset % wordBytes];
}

} // namespace

void fillPayload(std::span<char> buffer, int rank, Bytes offset)
{
    Word word = payloadWord(rank, offset / wordBytes);
    for (std::size_t at = 0; at < buffer.size(); at += wordBytes, word += wordStep)
        std::memcpy(&buffer[at], &word, wordBytes);
}

bool isPayload(std::span<const char> received, int rank, Bytes offset)
{
    const Bytes size = std::ssize(received);
    Word differences = 0;
    Bytes at = 0;
    for (; at < size && (offset + at) % wordBytes != 0; ++at)
        differences |= received[at] != payloadByte(rank, offset + at);
    for (Word expected = payloadWord(rank, (offset + at) / wordBytes); at + wordBytes <= size;
         at += wordBytes, expected += wordStep) {
        Word word = 0;
        std::memcpy(&word, &received[at], wordBytes);
        differences |= word ^ expected;
    }
    for (; at < size; ++at)
        differences |= received[at] != payloadByte(rank, offset + at);
    return differences == 0;
}

} // namespace mpilens
