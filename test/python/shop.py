"""Writes a small shop's database, questions about it, and files of sums: `python3 shop.py` in an empty folder."""

import json
import random
import sqlite3
from pathlib import Path

# The ways to ask, divided by bars, and the query.
TEMPLATES = [
    (
        "How many customers live in {city}?|Count the customers from {city}.|Number of customers in {city}?",
        "SELECT COUNT(*) FROM customers WHERE city = '{city}'",
    ),
    (
        "Which customers live in {city}?|List the names of customers from {city}.|Who are our customers in {city}?",
        "SELECT name FROM customers WHERE city = '{city}'",
    ),
    (
        "Where does {c} live?|Which city is the customer {c} from?",
        "SELECT city FROM customers WHERE name = '{c}'",
    ),
    (
        "How old is {c}?|What is the age of the customer {c}?",
        "SELECT age FROM customers WHERE name = '{c}'",
    ),
    (
        "How many customers are older than {age}?|Count the customers over {age}.",
        "SELECT COUNT(*) FROM customers WHERE age > {age}",
    ),
    (
        "Which customers are younger than {age}?|Name the customers under {age}.",
        "SELECT name FROM customers WHERE age < {age}",
    ),
    (
        "What is the average age of customers in {city}?|How old are customers from {city} on average?",
        "SELECT AVG(age) FROM customers WHERE city = '{city}'",
    ),
    (
        "What does the {p} cost?|What is the price of the {p}?|How much is the {p}?",
        "SELECT price FROM products WHERE name = '{p}'",
    ),
    (
        "What is the stock of the {p}?|How many units of the {p} are in stock?",
        "SELECT stock FROM products WHERE name = '{p}'",
    ),
    (
        "Which category is the {p} in?|Give the category of the {p}.",
        "SELECT category FROM products WHERE name = '{p}'",
    ),
    (
        "Which products cost more than {price}?|List the products priced above {price}.",
        "SELECT name FROM products WHERE price > {price}",
    ),
    (
        "How many products cost less than {price}?|Count the products cheaper than {price}.",
        "SELECT COUNT(*) FROM products WHERE price < {price}",
    ),
    (
        "What is the highest price in {cat}?|Give the maximum price of {cat} products.",
        "SELECT MAX(price) FROM products WHERE category = '{cat}'",
    ),
    (
        "What is the lowest price in {cat}?|Give the minimum price of {cat} products.",
        "SELECT MIN(price) FROM products WHERE category = '{cat}'",
    ),
    (
        "Which {cat} product is the most expensive?|Name the priciest product in {cat}.",
        "SELECT name FROM products WHERE category = '{cat}' ORDER BY price DESC LIMIT 1",
    ),
    (
        "What is the total stock of {cat} products?|Sum the stock in {cat}.",
        "SELECT SUM(stock) FROM products WHERE category = '{cat}'",
    ),
    (
        "How many orders were placed in {year}?|Count the orders of {year}.",
        "SELECT COUNT(*) FROM orders WHERE year = {year}",
    ),
    (
        "How many orders from {year} are {st}?|Count the {st} orders of {year}.",
        "SELECT COUNT(*) FROM orders WHERE year = {year} AND status = '{st}'",
    ),
    (
        "What is the status of order {o}?|Give the status of order number {o}.",
        "SELECT status FROM orders WHERE id = {o}",
    ),
    (
        "What total quantity was ordered in {year}?|How many units were ordered in {year}?",
        "SELECT SUM(quantity) FROM orders WHERE year = {year}",
    ),
    (
        "How many orders has {c} placed?|Count the orders of {c}.",
        "SELECT COUNT(*) FROM orders JOIN customers ON customer_id = customers.id WHERE name = '{c}'",
    ),
    (
        "What does {e} earn?|What is the salary of {e}?",
        "SELECT salary FROM employees WHERE name = '{e}'",
    ),
    (
        "Which department does {e} work in?|Give the department of {e}.",
        "SELECT department FROM employees WHERE name = '{e}'",
    ),
    (
        "When was {e} hired?|In which year did {e} join?",
        "SELECT hired FROM employees WHERE name = '{e}'",
    ),
    (
        "Who works in {d}?|List the employees of the {d} department.",
        "SELECT name FROM employees WHERE department = '{d}'",
    ),
    (
        "What is the average salary in {d}?|How much do {d} employees earn on average?",
        "SELECT AVG(salary) FROM employees WHERE department = '{d}'",
    ),
    (
        "How many {d} employees were hired after {hy}?|Count the employees in {d} who joined after {hy}.",
        "SELECT COUNT(*) FROM employees WHERE department = '{d}' AND hired > {hy}",
    ),
    (
        "Who was hired before {hy}?|List the employees who joined before {hy}.",
        "SELECT name FROM employees WHERE hired < {hy}",
    ),
]
SCHEMA = """
create table customers(id integer primary key, name text, city text, age integer);
create table products(id integer primary key, name text, category text, price integer, stock integer);
create table orders(
    id integer primary key, customer_id integer, product_id integer, quantity integer, status text, year integer
);
create table employees(id integer primary key, name text, department text, salary integer, hired integer);
"""
FIRST = "Ann Ben Cara Dev Eli Fay Gus Hana Ivan Jo Kim Leo Mia Ned Omar Pia Raj Sue Tom Uma"
LAST = "Lee Diaz Khan Moss Park Ruiz Shaw Wong"
CITIES = ["Paris", "Oslo", "Lima", "Cairo", "Tokyo", "Delhi", "Rome", "Austin", "Perth", "Quito", "Seoul", "Dublin"]
CATEGORIES = ["toys", "books", "garden", "tools", "sports", "music", "kitchen", "office"]
DEPARTMENTS = ["sales", "support", "finance", "legal", "design", "research"]
STATUSES = ["shipped", "pending", "returned", "cancelled"]


def pairs(firsts: str, seconds: str) -> list[str]:
    return [f"{first} {second}" for first in firsts.split() for second in seconds.split()]


rng = random.Random(7)
pick, between = rng.choice, rng.randint
names = pairs(FIRST, LAST)
rng.shuffle(names)
customers, employees = names[:90], names[90:150]
products = pairs("red blue green small large steel wooden", "lamp chair kite mug drill desk ball")

db = sqlite3.connect("shop.db")
db.executescript(SCHEMA)


def insert(table: str, *values: object) -> None:
    db.execute(f"insert into {table} values (null{', ?' * len(values)})", values)


for name in customers:
    insert("customers", name, pick(CITIES), between(18, 80))
for name, price in zip(products, rng.sample(range(5, 400), len(products)), strict=True):
    insert("products", name, pick(CATEGORIES), price, between(0, 200))
for _ in range(600):
    insert("orders", between(1, 90), between(1, len(products)), between(1, 9), pick(STATUSES), between(2015, 2025))
for name, salary in zip(employees, rng.sample(range(300, 1500), 60), strict=True):
    insert("employees", name, pick(DEPARTMENTS), 100 * salary, between(2005, 2024))
db.commit()

tasks: dict[str, tuple[str, list[tuple[object, ...]]]] = {}
while len(tasks) < 850:
    questions, template = pick(TEMPLATES)
    slots = {
        "city": pick(CITIES),
        "c": pick(customers),
        "age": between(22, 70),
        "p": pick(products),
        "price": rng.randrange(30, 380, 5),
        "cat": pick(CATEGORIES),
        "year": between(2015, 2025),
        "st": pick(STATUSES),
        "o": between(1, 600),
        "e": pick(employees),
        "d": pick(DEPARTMENTS),
        "hy": between(2008, 2020),
    }
    query = template.format(**slots)
    rows = db.execute(query).fetchall()
    if rows and rows[0][0] not in (None, 0):
        tasks[pick(questions.split("|")).format(**slots)] = (query, rows)
shuffled = list(tasks.items())
rng.shuffle(shuffled)

# The recipe's settings were chosen on dev.jsonl.
for file, start, end, queries in [("train", 0, 500, 50), ("test", 500, 700, 200), ("dev", 700, 850, 150)]:
    lines = [
        json.dumps({"question": question} | ({"query": query} if at < queries else {"rows": rows})) + "\n"
        for at, (question, (query, rows)) in enumerate(shuffled[start:end])
    ]
    rng.shuffle(lines)
    Path(f"{file}.jsonl").write_text("".join(lines))

terms = rng.sample([(a, b) for a in range(1, 50) for b in range(1, 50)], 300)
for file, some in [("sums", terms[:200]), ("sums-test", terms[200:])]:
    Path(f"{file}.csv").write_text("question,answer\n" + "".join(f"What is {a} + {b}?,{a + b}\n" for a, b in some))
