# 中文示例：调研三家虚构的数据库厂商。无需密钥即可演练：
#   nightcrawl run jobs/chinese.yaml --sandbox
# 键名后面用半角冒号加空格；以 { 开头的文字要加半角引号。
name: 厂商调研

# 也可以写表格的路径。中文版 Excel 另存的 CSV 要注明编码：rows: {file: 厂商.csv, encoding: gb18030}
rows:
  - {厂商: 岚汀数据, 官网: lanting.example}
  - {厂商: 栖鹭云, 官网: qilu-cloud.example}
  - {厂商: 砚舟科技, 官网: yanzhou.example}

queries:
  - 数据出境安全评估 申报流程        # 没有用到列名，只搜索一次
  - id: 导出
    query: "{厂商} 数据导出 格式"
    question: "{厂商}能导出 Parquet 吗？"
    sites: ["{官网}"]                # 只看官网
  - id: 价格
    query: "{厂商} 团队版 价格"
    exclude: [招聘]

search:
  lang: zh

fetch:
  pages: 2                           # 每个查询要读到的网页数

budget:
  calls: 200                         # 调用次数上限，绝不超出

timezone: Asia/Shanghai

outputs:
  - "out/{job}-{date}.xlsx"
