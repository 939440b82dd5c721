/**
 * Common words of software and of the services that it reaches, in simplified Chinese, each followed by its English.
 * Model-written, a topic a paragraph. It holds general vocabulary only, and no names of products.
 */
export const CHINESE_WORDS = `
  获取 get 取得 get 查询 query search 搜索 search 检索 search retrieve 查找 find 查看 view 浏览 browse 列出 list 显示 show
  读取 read 阅读 read 写入 write 编写 write 创建 create 新建 create 生成 generate 制作 make 添加 add 新增 add 插入 insert
  追加 append 删除 delete 移除 remove 清除 clear 清空 clear 更新 update 修改 modify 编辑 edit 替换 replace 复制 copy
  粘贴 paste 移动 move 重命名 rename 保存 save 存储 store 加载 load 打开 open 关闭 close 启动 start 开始 start 停止 stop
  结束 end 暂停 pause 重启 restart 恢复 restore 取消 cancel 撤销 undo 执行 execute 运行 run 调用 call 发送 send 接收 receive
  上传 upload 下载 download 导入 import 导出 export 转换 convert 解析 parse 提取 extract 抓取 fetch scrape 爬取 crawl scrape
  合并 merge 拆分 split 分割 split 压缩 compress 解压 unzip 排序 sort 筛选 filter 过滤 filter 比较 compare 对比 compare
  计算 calculate 统计 statistics count 分析 analyze analysis 总结 summarize 翻译 translate 识别 recognize 检测 detect
  检查 check 验证 validate 校验 validate 测试 test 监控 monitor 管理 manage 设置 set setting 配置 configuration 安装 install
  卸载 uninstall 部署 deploy 发布 publish release 构建 build 编译 compile 调试 debug 同步 sync 备份 backup 连接 connect
  登录 login 注册 register 订阅 subscribe 分享 share 选择 select 推荐 recommend 预测 predict forecast 规划 plan 优化 optimize
  评估 evaluate 预览 preview 打印 print 绘制 draw 渲染 render 播放 play 录制 record 扫描 scan 加密 encrypt 解密 decrypt

  文件 file 文件夹 folder 目录 directory 路径 path 文档 document 文本 text 内容 content 标题 title 段落 paragraph 摘要 summary
  表格 table spreadsheet 工作表 sheet 单元格 cell 公式 formula 幻灯片 slide 演示 presentation 模板 template 格式 format
  样式 style 字体 font 颜色 color 笔记 note 报告 report 附件 attachment 图片 image 图像 image 照片 photo 截图 screenshot
  图表 chart 图标 icon 流程图 flowchart 思维导图 mind map 可视化 visualization 视频 video 音频 audio 语音 speech voice
  字幕 subtitle 水印 watermark 二维码 qr code 设计 design

  代码 code 源码 source code 脚本 script 函数 function 变量 variable 组件 component 模块 module 依赖 dependency 插件 plugin
  接口 api interface 仓库 repository 分支 branch 提交 commit submit 版本 version 项目 project 应用 application 软件 software
  系统 system 命令 command 终端 terminal 进程 process 服务 service 服务器 server 容器 container 集群 cluster 实例 instance
  环境 environment 数据 data 数据库 database 字段 field 索引 index 记录 record 缓存 cache 队列 queue 日志 log 错误 error
  异常 exception 告警 alert 性能 performance 指标 metric 内存 memory 磁盘 disk 设备 device 硬件 hardware 网络 network
  域名 domain 端口 port 请求 request 响应 response 安全 security 漏洞 vulnerability 权限 permission 密码 password 密钥 key
  令牌 token 证书 certificate 模型 model 人工智能 ai artificial intelligence 知识 knowledge 记忆 memory 工作流 workflow

  网页 web page 网站 website 页面 page 网址 url 链接 link 浏览器 browser 互联网 internet 联网 web online 在线 online
  点击 click 输入 input 输出 output 滚动 scroll 按钮 button 表单 form 窗口 window 屏幕 screen 键盘 keyboard 鼠标 mouse

  用户 user 账号 account 账户 account 成员 member 团队 team 部门 department 组织 organization 角色 role character 客户 customer
  联系人 contact 消息 message 邮件 email mail 邮箱 mailbox email 短信 sms 电话 phone 手机 phone mobile 通知 notification
  聊天 chat 对话 conversation 群组 group 频道 channel 评论 comment 回复 reply 帖子 post 社区 community 论坛 forum
  社交 social 点赞 like 收藏 favorite 关注 follow 会议 meeting 日历 calendar 日程 schedule 任务 task 待办 todo 提醒 reminder
  审批 approval 计划 plan 事件 event 活动 activity 招聘 recruitment job 简历 resume

  信息 information 详情 detail 详细 detail 列表 list 结果 result 状态 status 类型 type 分类 category 类别 category 标签 tag
  名称 name 名字 name 描述 description 关键词 keyword 关键字 keyword 属性 attribute 数量 count 大小 size 编码 code encode
  资源 resource 来源 source 示例 example 帮助 help 指南 guide 教程 tutorial 步骤 step 建议 suggestion 问题 question issue
  答案 answer 主题 topic theme 随机 random 批量 batch 所有 all 全部 all 多个 multiple 本地 local 远程 remote 相关 related

  时间 time 日期 date 时区 timezone 当前 current 现在 now 今天 today 今日 today 明天 tomorrow 昨天 yesterday 每日 daily
  每周 weekly 最新 latest 最近 recent 实时 realtime 历史 history 未来 future 小时 hour 分钟 minute 节假日 holiday 农历 lunar

  天气 weather 预报 forecast 温度 temperature 空气 air 地图 map 位置 location 地点 place 地址 address 坐标 coordinate
  经度 longitude 纬度 latitude 经纬度 coordinate 地理 geography 距离 distance 路线 route 导航 navigation 附近 nearby
  周边 nearby 城市 city 地区 region 国家 country 中国 china 全球 global 语言 language 中文 chinese 英文 english

  交通 traffic transportation 驾车 driving 步行 walking 骑行 cycling 公交 bus transit 地铁 subway 火车 train 列车 train
  铁路 railway 车站 station 车票 ticket 航班 flight 机票 flight ticket 机场 airport 汽车 car 酒店 hotel 旅游 travel
  旅行 travel 景点 attraction 预订 booking 出发 departure 到达 arrival

  股票 stock 基金 fund 债券 bond 期货 futures 指数 index 行情 market quote 市场 market 交易 trade transaction 金融 finance
  财经 finance 财务 financial 经济 economy 投资 investment 银行 bank 货币 currency 汇率 exchange rate 区块链 blockchain
  钱包 wallet 余额 balance 支付 payment 退款 refund 发票 invoice 公司 company 企业 company 行业 industry 商业 business

  价格 price 商品 product 产品 product 订单 order 购物 shopping 消费 consumer 优惠 discount 库存 inventory 物流 logistics
  快递 delivery 评价 review 评分 rating

  新闻 news 资讯 news 头条 headline 文章 article 博客 blog 媒体 media 作者 author 热门 popular trending 热点 trending
  热搜 trending 热榜 trending ranking 趋势 trend 排行 ranking 排名 ranking 榜单 ranking 科技 technology 技术 technology

  论文 paper 学术 academic 研究 research 科学 science 数学 math 百科 encyclopedia 词典 dictionary 图书 book 书籍 book
  教育 education 课程 course 学习 learn 法律 law 政策 policy 合同 contract 专利 patent 医疗 medical 健康 health 药品 drug

  音乐 music 歌曲 song 电影 movie 电视 tv 动漫 anime 小说 novel 艺术 art 文化 culture 娱乐 entertainment 游戏 game
  玩家 player 体育 sport 比赛 match 直播 live 美食 food 餐厅 restaurant 菜单 menu 菜谱 recipe 食谱 recipe 烹饪 cooking
`;
