// -std=c++17
#include <bitset>
#include <complex>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>

using namespace std;

struct Point { float x, y; };
ostream &operator<<(ostream &out, const Point &p) { return out << p.x << ' ' << p.y; }
istream &operator>>(istream &in, Point &p) { return in >> p.x >> p.y; }

struct Early { Early() { cout << "before main" << endl; } } early;

void strings()
{
    string name = "ray " + string("tracer, with a long name") + '!' + to_string(-12) + to_string(0.5f);
    name.replace(0, 3, "path").insert(4, 2, '-');
    string_view view = name;
    cout << name << '|' << view.substr(view.find(','), 6) << '|' << (name < "q") << '\n';
    size_t used;
    cout << stoi(" 42x", &used) << ' ' << stoull("ff", nullptr, 16) << ' ' << stof("1e3") << ' ';
    cout << used << '\n';
}

void formats()
{
    cout << Point{1.5f, -2e-7f} << ' ' << 1e6 << ' ' << INT32_MIN << ' ' << UINT64_MAX << ' ' << uint8_t(65) << '\n';
    cout << setw(6) << -42 << left << setw(6) << "ab" << internal << setfill('0') << setw(6) << -4.5 << right << '\n';
    cout << hex << short(-1) << showbase << uppercase << ' ' << 255 << ' ' << 0 << oct << ' ' << 8 << dec << '\n';
    cout << fixed << setprecision(2) << 1e40 << ' ' << scientific << 12.345 << ' ' << hexfloat << 0.75 << '\n';
    cout << defaultfloat << nouppercase << showpos << 1 << 1u << 0.1234 << noshowpos << boolalpha << true << '\n';
    cout << setw(9) << complex<float>(1, -2) << bitset<5>(9) << (void *)16 << flush << '\n';
    int row[] = {1, 2, 3};
    copy(row, row + 3, ostream_iterator<int>(cout, ","));
    cerr << "to cerr " << 1 << endl;
    clog << "to clog\n";
}

void reading()
{
    istringstream in("v 1.5 -2\n70000 7\nlast line");
    string word;
    Point point;
    short small;
    in >> word >> point >> small;
    cout << word << point << small << in.fail() << '\n';
    in.clear();
    for (in.ignore(10, '\n'); getline(in, word);)
        cout << word << in.eof() << '\n';

    stringstream both;
    both << 12 << " x";
    char letter;
    both >> small >> letter;
    cout << both.str() << small << letter << bool(both >> small) << bool(cin >> small) << '\n';
    cout << ifstream("no such file").is_open() << '\n';
}

struct Style : locale::facet {
    static locale::id id;
    char separator = ';';
    ~Style() { cout << "no style\n"; }
};
locale::id Style::id;

void facets()
{
    locale plain = cout.imbue(locale(cout.getloc(), new Style));
    if (ostream::sentry ready{cout})
        cout << has_facet<Style>(plain) << use_facet<Style>(cout.getloc()).separator;
    cout.imbue(plain);
}

int main()
{
    strings();
    formats();
    reading();
    facets();
}
