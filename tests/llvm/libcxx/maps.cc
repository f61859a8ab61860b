// -std=c++14
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "show.h"

int main()
{
    std::map<int, int> squares;
    std::unordered_set<int> seen;
    std::multiset<int> digits;
    for (int i = 0; i < 30; i++) {
        squares[i * 7 % 30] = i * i;
        seen.insert(i * i % 41);
        digits.insert(i * i % 10);
    }
    squares.erase(squares.begin(), squares.find(26));
    for (auto &entry : squares)
        SHOW(entry.first * 1000 + entry.second);
    SHOW(seen.size()), SHOW(seen.count(40)), SHOW(seen.count(3)), SHOW(digits.count(6));

    std::unordered_map<std::string, float> shine{{"chalk", 0}, {"a name that is too long to be held inline", 7}};
    shine["steel"] += 3;
    SHOW(shine.at("steel") + shine["a name that is too long to be held inline"] + shine.size());
}
